<PokerGame name="Five-card stud">
  <Description>
    One card down and four up, with a bet after each upcard.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>10</MaxPlayers>
  <Ante>1</Ante>
  <BringIn>3</BringIn>
  <MinBet>10</MinBet>
  <BigBet>20</BigBet>
  <Betting limit="fixed" betcap="4"/>
  <Sequences>
    <Sequence type="ante" call="no"/>
    <Sequence type="dealcard" street="Second street" cardtype="player" cardvisibility="player"/>
    <Sequence type="dealcard" cardtype="player" cardvisibility="all"/>
    <Sequence type="bet" opener="worstshowing" bringin="yes"/>
    <Sequence type="dealcard" street="Third street" cardtype="player" cardvisibility="all"/>
    <Sequence type="bet" opener="bestshowing"/>
    <Sequence type="dealcard" street="Fourth street" cardtype="player" cardvisibility="all"/>
    <Sequence type="bet" opener="bestshowing" minbet="BigBet"/>
    <Sequence type="dealcard" street="Fifth street" cardtype="player" cardvisibility="all"/>
    <Sequence type="bet" opener="bestshowing" minbet="BigBet"/>
  </Sequences>
</PokerGame>
