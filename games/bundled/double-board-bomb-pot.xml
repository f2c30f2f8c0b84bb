<PokerGame name="Double-board bomb pot">
  <Description>
    Everyone antes and sees two flops of Omaha; each board wins half the pot.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>10</MaxPlayers>
  <Ante>20</Ante>
  <MinBet>10</MinBet>
  <Betting limit="pot"/>
  <Sequences>
    <Sequence type="ante" call="no"/>
    <Sequence type="dealcard" cardtype="player" cardvisibility="player" count="4"/>
    <Sequence type="dealcard" street="Flop" cardtype="community" cardvisibility="all" count="3"
              board="top"/>
    <Sequence type="dealcard" cardtype="community" cardvisibility="all" count="3" board="bottom"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="Turn" cardtype="community" cardvisibility="all" board="top"/>
    <Sequence type="dealcard" cardtype="community" cardvisibility="all" board="bottom"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="River" cardtype="community" cardvisibility="all" board="top"/>
    <Sequence type="dealcard" cardtype="community" cardvisibility="all" board="bottom"/>
    <Sequence type="bet"/>
  </Sequences>
  <Showdown>
    <Hand board="top" ranking="high" holecards="2" boardcards="3"/>
    <Hand board="bottom" ranking="high" holecards="2" boardcards="3"/>
  </Showdown>
</PokerGame>
