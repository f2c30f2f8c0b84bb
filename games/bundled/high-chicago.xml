<PokerGame name="High Chicago">
  <Description>
    Seven-card stud in which the highest spade in the hole takes half the pot.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>8</MaxPlayers>
  <Ante>5</Ante>
  <MinBet>10</MinBet>
  <MaxBet>50</MaxBet>
  <Betting limit="spread" betcap="4"/>
  <Sequences>
    <Sequence type="ante" call="no"/>
    <Sequence type="dealcard" street="Third street" cardtype="player" cardvisibility="player"
              count="2"/>
    <Sequence type="dealcard" cardtype="player" cardvisibility="all"/>
    <Sequence type="bet" opener="bestshowing"/>
    <Sequence type="dealcard" street="Fourth street" cardtype="player" cardvisibility="all"/>
    <Sequence type="bet" opener="bestshowing"/>
    <Sequence type="dealcard" street="Fifth street" cardtype="player" cardvisibility="all"/>
    <Sequence type="bet" opener="bestshowing"/>
    <Sequence type="dealcard" street="Sixth street" cardtype="player" cardvisibility="all"/>
    <Sequence type="bet" opener="bestshowing"/>
    <Sequence type="dealcard" street="Seventh street" cardtype="player" cardvisibility="player"
              ifshort="community"/>
    <Sequence type="bet" opener="bestshowing"/>
  </Sequences>
  <Showdown>
    <Hand ranking="high"/>
    <Hand ranking="high-card" suit="spades" facedown="yes" boardcards="0"/>
  </Showdown>
</PokerGame>
